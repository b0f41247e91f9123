@import dev.tarn.server.protocol.ui.*
@param Frame frame
@param Screen screen
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"includeIndicatorStyles": false, "allowEval": false, "allowScriptTags": false, "historyEnabled": false, "responseHandling": [{"code": "...", "swap": true}]}'>
  <title>${screen.title()} · Tarn</title>
  <link rel="icon" href="/ui/assets/tarn.svg">
  <link rel="stylesheet" href="/ui/assets/tarn.css">
  <script defer src="/ui/assets/htmx.js"></script>
  <script defer src="/ui/assets/tarn.js"></script>
</head>
<body hx-select=".fragment">
<a class="skip" href="#content">Skip to the content</a>
<header>
  <a class="brand" href="/"><img src="/ui/assets/tarn.svg" alt="" width="24" height="24">Tarn</a>
  @if(frame.tree() != null)
    <form role="search" action="/ui/search">
      <input type="hidden" name="metalake" value="${frame.metalake()}">
      <input type="search" id="search" name="q" value="${frame.search()}" placeholder="Search  ( / )" aria-label="Search">
    </form>
    <button type="button" id="browse" aria-controls="tree" aria-expanded="false">Browse</button>
    <a href="/ui/dropped">Dropped objects</a>
    @if(frame.user() != null)
      <form class="user" method="post" action="/ui/sign-out"><span>${frame.user()}</span> <button>Sign out</button></form>
    @endif
  @endif
</header>
<div class="${frame.tree() == null ? "alone" : "split"}">
  @if(frame.tree() != null)
    <nav id="tree" aria-label="Catalog">@template.level(branch = frame.tree())</nav>
  @endif
  <main id="content">
    <nav class="trail" aria-label="Breadcrumb">@for(Link link : screen.trail())<a href="${link.address()}">${link.text()}</a>@endfor</nav>
    <div class="heading">
      <h1>${screen.title()}</h1>
      @for(String badge : screen.badges())<span class="badge">${badge}</span>@endfor
      <div class="actions">@template.links(links = screen.actions())</div>
    </div>
    @if(screen.comment() != null)<p class="comment">${screen.comment()}</p>@endif
    @if(!screen.tabs().isEmpty())
      <nav class="tabs" aria-label="Sections">@for(Link tab : screen.tabs())<a href="${tab.address()}" aria-current="${tab.current()}">${tab.text()}</a>@endfor</nav>
    @endif
    @template.fragment(blocks = screen.blocks())
  </main>
</div>
</body>
</html>
