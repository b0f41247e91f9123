@import dev.tarn.server.protocol.ui.*
@param Form form
<form class="${form.isInline() ? "inline" : form.uploads() ? "stacked upload" : "stacked"}" method="post" action="${form.address()}"
    hx-post="${form.uploads() ? form.address() : null}" hx-encoding="${form.uploads() ? "multipart/form-data" : null}"
    hx-target="${form.uploads() ? "#answer" : null}">
  @for(Field field : form.fields())
    !{String problem = form.problem(field.name());}
    !{String invalid = problem == null ? null : "true";}
    @if(field.control() == Field.Control.HIDDEN)
      <input type="hidden" name="${field.name()}" value="${form.value(field)}">
    @else
      <label>
        <span class="label">${field.label()}</span>
        @if(field.control() == Field.Control.LINES)
          <textarea name="${field.name()}" rows="${field.name().startsWith("sql") ? 6 : 2}" spellcheck="false" required="${field.needed()}" aria-invalid="${invalid}">${form.value(field)}</textarea>
        @elseif(field.control() == Field.Control.SELECT)
          <select name="${field.name()}" required="${field.needed()}" aria-invalid="${invalid}">
            @for(String choice : field.choices())<option selected="${choice.equals(form.value(field))}">${choice}</option>@endfor
          </select>
        @else
          <input type="${field.control().name().toLowerCase(java.util.Locale.ROOT)}" name="${field.name()}" value="${form.value(field)}" placeholder="${form.isInline() ? field.label() : null}"
              autocomplete="off" spellcheck="false" required="${field.needed()}" aria-invalid="${invalid}">
        @endif
        @if(!field.hint().isEmpty())<span class="hint">${field.hint()}</span>@endif
        @if(problem != null)<span class="problem" role="alert">${problem}</span>@endif
      </label>
    @endif
  @endfor
  <div class="actions">
    @for(Link button : form.buttons())<button class="${button.look()}" name="step" value="${button.address()}">${button.text()}</button>@endfor
    @if(form.cancel() != null)<a href="${form.cancel()}">Cancel</a>@endif
  </div>
  @if(form.problem(Form.WHOLE) != null)<p class="problem" role="alert">${form.problem(Form.WHOLE)}</p>@endif
  @if(form.success() != null)<p class="success" role="status">${form.success()}</p>@endif
</form>
@if(form.uploads())<div id="answer" aria-live="polite"></div>@endif
