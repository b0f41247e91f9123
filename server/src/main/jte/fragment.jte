@import dev.tarn.server.protocol.ui.*
@param java.util.List<Block> blocks
<%-- htmx takes this element from any answer, so a whole page that reports a failure fits in too. --%>
<div class="fragment">@for(Block block : blocks)@template.block(block = block)@endfor</div>
