package dev.tarn.server.thrift;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * The numbered fields of a record, or a method's parameters. A field that is not declared is passed
 * over. One that is not sent is null if it may be, or else zero, false or empty; any other is
 * required.
 */
public final class Struct {
  /** For a call whose arguments are of no interest. */
  public static final Struct EMPTY = new Struct("");

  private static final int MAX_DEPTH = 16;

  private final TStruct name;
  private final List<Field> fields = new ArrayList<>();

  private record Field(TField head, Codec codec, boolean nullable, @Nullable Object otherwise) {}

  private Struct(String name) {
    this.name = new TStruct(name);
  }

  static Struct of(Class<?> record) {
    Struct struct = new Struct(record.getSimpleName());
    for (RecordComponent each : record.getRecordComponents()) {
      struct.add(each, each.getType(), each.getGenericType(), each.getAnnotatedType());
    }
    return struct;
  }

  public static Struct argumentsOf(Method method) {
    Struct struct = new Struct("the arguments");
    for (Parameter each : method.getParameters()) {
      struct.add(each, each.getType(), each.getParameterizedType(), each.getAnnotatedType());
    }
    return struct;
  }

  /** Writes a struct of at most one field, as the result of a call is. */
  public static void writeOne(TProtocol out, int id, @Nullable Codec codec, @Nullable Object value)
      throws TException {
    out.writeStructBegin(EMPTY.name);
    if (codec != null && value != null) {
      out.writeFieldBegin(new TField("", codec.type(), (short) id));
      codec.write(out, value);
      out.writeFieldEnd();
    }
    out.writeFieldStop();
    out.writeStructEnd();
  }

  /** The fields' values, in the order of their declaration. */
  public @Nullable Object[] read(TProtocol in) throws TException {
    @Nullable Object[] values = new Object[fields.size()];
    in.readStructBegin();
    for (TField sent = in.readFieldBegin(); sent.type != TType.STOP; sent = in.readFieldBegin()) {
      int index = indexOf(sent);
      if (index < 0) {
        TProtocolUtil.skip(in, sent.type, MAX_DEPTH);
      } else {
        values[index] = fields.get(index).codec().read(in);
      }
      in.readFieldEnd();
    }
    in.readStructEnd();
    for (int i = 0; i < values.length; i++) {
      Field field = fields.get(i);
      if (values[i] == null && !field.nullable()) {
        if (field.otherwise() == null) {
          throw new TProtocolException(
              TProtocolException.INVALID_DATA,
              "Field %s of %s is required.".formatted(field.head().id, name.name));
        }
        values[i] = field.otherwise();
      }
    }
    return values;
  }

  void write(TProtocol out, @Nullable Object[] values) throws TException {
    out.writeStructBegin(name);
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value != null) {
        out.writeFieldBegin(fields.get(i).head());
        fields.get(i).codec().write(out, value);
        out.writeFieldEnd();
      }
    }
    out.writeFieldStop();
    out.writeStructEnd();
  }

  private int indexOf(TField sent) {
    for (int i = 0; i < fields.size(); i++) {
      TField declared = fields.get(i).head();
      if (declared.id == sent.id && declared.type == sent.type) {
        return i;
      }
    }
    return -1;
  }

  private void add(AnnotatedElement field, Class<?> raw, Type type, AnnotatedType annotated) {
    Id given = field.getAnnotation(Id.class);
    int previous = fields.isEmpty() ? 0 : fields.get(fields.size() - 1).head().id;
    Codec codec = Codec.of(type);
    fields.add(
        new Field(
            new TField("", codec.type(), given == null ? (short) (previous + 1) : given.value()),
            codec,
            annotated.isAnnotationPresent(Nullable.class),
            emptyOf(raw)));
  }

  private static @Nullable Object emptyOf(Class<?> type) {
    if (type.isPrimitive()) {
      return Array.get(Array.newInstance(type, 1), 0);
    }
    if (type == List.class) {
      return List.of();
    }
    return type == Map.class ? Map.of() : null;
  }
}
