@import dev.tarn.server.protocol.ui.*
@param java.util.List<Link> links
@for(Link link : links)
  @if(link.style() == Link.Style.POST)
    <form method="post" action="${link.address()}"><button>${link.text()}</button></form>
  @else
    <a class="button ${link.look()}" href="${link.address()}" aria-current="${link.current()}">${link.text()}</a>
  @endif
@endfor
