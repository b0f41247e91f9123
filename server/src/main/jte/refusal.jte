@import dev.tarn.server.protocol.ui.*
@param Form form
<%-- The script moves each of these beside the field that it is for. --%>
<div class="fragment">
  @for(Field field : form.fields())
    @if(form.problem(field.name()) != null)<p class="problem" role="alert" data-field="${field.name()}">${form.problem(field.name())}</p>@endif
  @endfor
  @if(form.problem(Form.WHOLE) != null)<p class="problem" role="alert">${form.problem(Form.WHOLE)}</p>@endif
</div>
