@import dev.tarn.server.protocol.ui.*
@param Block block
@if(block instanceof Block.Heading heading)
  <h2>${heading.text()}</h2>
@elseif(block instanceof Block.Note note)
  <p class="note">${note.text()}</p>
@elseif(block instanceof Block.Problem problem)
  <p class="problem" role="alert">${problem.text()}</p>
@elseif(block instanceof Block.Links links)
  @if(!links.links().isEmpty())<div class="actions">@template.links(links = links.links())</div>@endif
@elseif(block instanceof Block.Facts facts)
  <dl>@for(var fact : facts.facts().entrySet())<dt>${fact.getKey()}</dt><dd>${fact.getValue()}</dd>@endfor</dl>
@elseif(block instanceof Block.Grid grid)
  @template.grid(grid = grid)
@elseif(block instanceof Block.Code code)
  <figure class="listing">
    <figcaption>${code.title()} <button type="button" class="copy">Copy</button></figcaption>
    <pre tabindex="0">${code.text()}</pre>
  </figure>
@elseif(block instanceof Block.Later later)
  <div hx-get="${later.address()}" hx-trigger="load" aria-live="polite"><p class="note">Reading…</p></div>
@elseif(block instanceof Block.Cards cards)
  <div class="cards">
    @for(Block.Card card : cards.cards())<a href="${card.link().address()}"><strong>${card.link().text()}</strong> <span>${card.text()}</span></a>@endfor
  </div>
@elseif(block instanceof Diff diff)
  @if(!diff.lines().isEmpty())<div class="diff">@for(Diff.Line line : diff.lines())<div class="${line.change()}">${line.text()}</div>@endfor</div>@endif
@elseif(block instanceof Chart chart)
  <div class="charts">
    @for(Chart.Series series : chart.series())
      <figure>
        <figcaption>${series.title()} <strong>${series.latest()}</strong> <span>at most ${series.most()}</span></figcaption>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${series.title()} over time">
          <polygon points="${series.points()} 100,100"></polygon>
          <polyline points="${series.points()}"></polyline>
        </svg>
        <div><span>${series.from()}</span><span>${series.until()}</span></div>
      </figure>
    @endfor
  </div>
@elseif(block instanceof Form form)
  @template.form(form = form)
@endif
