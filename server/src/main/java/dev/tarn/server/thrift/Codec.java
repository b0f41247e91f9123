package dev.tarn.server.thrift;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TType;

/**
 * Reads and writes the values of one Java type. A record is a struct, so a service declares only
 * the fields that it uses, and needs no generated classes. No record may contain itself, which
 * bounds the depth of what is read.
 */
public final class Codec {
  private static final Map<Type, Codec> SCALARS =
      Map.of(
          Boolean.class,
          new Codec(
              TType.BOOL, TProtocol::readBool, (out, value) -> out.writeBool((Boolean) value)),
          Short.class,
          new Codec(TType.I16, TProtocol::readI16, (out, value) -> out.writeI16((Short) value)),
          Integer.class,
          new Codec(TType.I32, TProtocol::readI32, (out, value) -> out.writeI32((Integer) value)),
          Long.class,
          new Codec(TType.I64, TProtocol::readI64, (out, value) -> out.writeI64((Long) value)),
          Double.class,
          new Codec(
              TType.DOUBLE, TProtocol::readDouble, (out, value) -> out.writeDouble((Double) value)),
          String.class,
          new Codec(
              TType.STRING, TProtocol::readString, (out, value) -> out.writeString((String) value)),
          ByteBuffer.class,
          new Codec(
              TType.STRING,
              in -> TBaseHelper.copyBinary(in.readBinary()),
              (out, value) -> out.writeBinary((ByteBuffer) value)));

  /**
   * What a struct in a list counts for against a message's size. An empty one is sent as one byte,
   * and takes fifty once it is read. No real one is shorter than this.
   */
  private static final int LEAST_STRUCT_BYTES = 12;

  private final byte type;
  private final Reader reader;
  private final Writer writer;

  private interface Reader {
    Object read(TProtocol in) throws TException;
  }

  private interface Writer {
    void write(TProtocol out, Object value) throws TException;
  }

  private Codec(byte type, Reader reader, Writer writer) {
    this.type = type;
    this.reader = reader;
    this.writer = writer;
  }

  /** The codec of a scalar, a {@code ByteBuffer}, a record, or a list or a map of those. */
  public static Codec of(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] parts = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? map(of(parts[0]), of(parts[1]))
          : list(of(parts[0]));
    }
    Codec scalar = SCALARS.get(MethodType.methodType((Class<?>) type).wrap().returnType());
    return scalar != null ? scalar : struct((Class<?>) type);
  }

  /** One of the constants of {@link TType}. */
  byte type() {
    return type;
  }

  Object read(TProtocol in) throws TException {
    return reader.read(in);
  }

  void write(TProtocol out, Object value) throws TException {
    writer.write(out, value);
  }

  private static Codec list(Codec element) {
    return new Codec(
        TType.LIST,
        in -> {
          TList head = in.readListBegin();
          if (element.type == TType.STRUCT) {
            in.getTransport().checkReadBytesAvailable((long) head.size * LEAST_STRUCT_BYTES);
          }
          List<Object> items = new ArrayList<>();
          for (int i = 0; i < head.size; i++) {
            items.add(element.readAs(head.elemType, in));
          }
          in.readListEnd();
          return items;
        },
        (out, value) -> {
          List<?> items = (List<?>) value;
          out.writeListBegin(new TList(element.type, items.size()));
          for (Object item : items) {
            element.write(out, item);
          }
          out.writeListEnd();
        });
  }

  private static Codec map(Codec keys, Codec values) {
    return new Codec(
        TType.MAP,
        in -> {
          TMap head = in.readMapBegin();
          Map<Object, Object> entries = new LinkedHashMap<>();
          for (int i = 0; i < head.size; i++) {
            entries.put(keys.readAs(head.keyType, in), values.readAs(head.valueType, in));
          }
          in.readMapEnd();
          return entries;
        },
        (out, value) -> {
          Map<?, ?> entries = (Map<?, ?>) value;
          out.writeMapBegin(new TMap(keys.type, values.type, entries.size()));
          for (Map.Entry<?, ?> entry : entries.entrySet()) {
            keys.write(out, entry.getKey());
            values.write(out, entry.getValue());
          }
          out.writeMapEnd();
        });
  }

  private static Codec struct(Class<?> record) {
    Struct struct = Struct.of(record);
    return new Codec(
        TType.STRUCT,
        in -> Records.create(record, struct.read(in)),
        (out, value) -> struct.write(out, Records.values(value)));
  }

  private Object readAs(byte sent, TProtocol in) throws TException {
    if (sent != type) {
      throw new TProtocolException(
          TProtocolException.INVALID_DATA, "A list or a map holds values of the wrong type.");
    }
    return read(in);
  }
}
