package dev.tarn.server.protocol.ui;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.TarnException;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;

/** Hands each request to its page. */
final class Pages {
  private Pages() {}

  static Reply serve(UiRoute route, Call call) {
    if (route.method.equals("POST")) {
      requireOwnPage(call);
    }
    Visit visit = new Visit(call);
    try {
      return dispatch(route, visit);
    } catch (TarnException e) {
      int status = Html.status(e);
      if (status == 401 || status == 500 || route.needsNoToken()) {
        throw e;
      }
      return visit.show(status, Screen.failure(status, e.getMessage()));
    }
  }

  /**
   * Stops forged requests. A browser names the origin of every POST, and no page can make it lie.
   * The server has refused other origins by now, so what is left is to insist that one is named.
   */
  private static void requireOwnPage(Call call) {
    String site = call.header("Sec-Fetch-Site");
    if (call.header("Origin") == null || (site != null && !site.equals("same-origin"))) {
      throw new ForbiddenException(
          "This form was not sent from one of Tarn's own pages, so nothing was changed.");
    }
  }

  private static Reply dispatch(UiRoute route, Visit visit) {
    return switch (route) {
      case HOME -> HomePage.show(visit);
      case ASSET -> Assets.serve(visit.call());
      case SIGN_IN -> SignIn.enter(visit.call());
      case SIGN_OUT -> SignIn.leave(visit.call());
      case SEARCH -> SearchPage.show(visit);
      case DROPPED -> DroppedPage.show(visit);
      case RESTORE -> DroppedPage.restore(visit);
      case OBJECT -> ObjectPage.show(visit);
      case BRANCH -> Html.fragment(200, "branch.jte", Branch.requested(visit));
      case ROWS ->
          Html.blocks(
              200, Preview.rows(visit.tarn(), visit.tarn().tables().load(visit.object().name())));
      case EDIT_FORM, EDIT -> EditForm.serve(visit, route == UiRoute.EDIT);
      case DROP_FORM, DROP -> DropForm.serve(visit, route == UiRoute.DROP);
      case GRANT, REVOKE -> AccessTab.change(visit, route == UiRoute.GRANT);
      case IN_USE -> CatalogForm.setInUse(visit);
      case CATALOG_FORM, NEW_CATALOG -> CatalogForm.create(visit, route == UiRoute.NEW_CATALOG);
      case SCHEMA_FORM, NEW_SCHEMA -> SchemaForm.create(visit, route == UiRoute.NEW_SCHEMA);
      case VIEW_FORM, NEW_VIEW -> ViewForm.create(visit, route == UiRoute.NEW_VIEW);
      case UPLOAD_FORM -> Upload.form(visit);
      case UPLOAD -> Upload.receive(visit);
    };
  }
}
