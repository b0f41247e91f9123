@import dev.tarn.server.protocol.ui.*
@param Branch branch
<div class="fragment">@template.level(branch = branch)</div>
