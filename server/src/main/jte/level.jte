@import dev.tarn.server.protocol.ui.*
@param Branch branch
<ul>
  @for(Branch.Twig twig : branch.twigs())
    !{Link link = twig.link();}
    !{String kind = twig.object().kind().noun();}
    <li>
      @if(twig.open() != null)
        <details open>
          <summary><a class="${kind}" title="${kind}" href="${link.address()}" aria-current="${link.current()}">${link.text()}</a></summary>
          <div>@template.level(branch = twig.open())</div>
        </details>
      @elseif(twig.holds())
        <details hx-get="${link.address()}/branch" hx-trigger="toggle once" hx-target="find div" hx-disinherit="hx-target">
          <summary><a class="${kind}" title="${kind}" href="${link.address()}">${link.text()}</a></summary>
          <div><p class="note">Loading…</p></div>
        </details>
      @else
        <a class="leaf ${kind}" title="${kind}" href="${link.address()}" aria-current="${link.current()}">${link.text()}</a>
      @endif
    </li>
  @endfor
  @for(Link more : branch.more())
    <li><button type="button" class="more" hx-get="${more.address()}" hx-target="this" hx-swap="outerHTML">${more.text()}</button></li>
  @endfor
  @if(branch.note() != null)<li class="note">${branch.note()}</li>@endif
</ul>
