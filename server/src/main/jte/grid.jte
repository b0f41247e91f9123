@import dev.tarn.server.protocol.ui.*
@param Block.Grid grid
<div class="grid" tabindex="0">
  <table>
    <thead><tr>@for(Cell cell : grid.headers())<th scope="col" class="${cell.style()}">${cell.text()}</th>@endfor</tr></thead>
    <tbody>
      @for(var row : grid.rows())
        <tr>@for(Cell cell : row)<td class="${cell.style()}">@if(cell.address() != null)<a href="${cell.address()}">${cell.text()}</a>@else${cell.text()}@endif@for(Block inner : cell.inside())@template.block(block = inner)@endfor</td>@endfor</tr>
      @endfor
    </tbody>
  </table>
</div>
