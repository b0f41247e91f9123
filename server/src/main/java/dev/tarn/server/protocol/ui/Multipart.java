package dev.tarn.server.protocol.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.server.http.Call;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.multipart.Attribute;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.FileUpload;
import io.netty.handler.codec.http.multipart.HttpPostRequestDecoder;
import io.netty.handler.codec.http.multipart.InterfaceHttpData;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** A form with a file in it, as Netty's decoder reads it. Without one, the file's name is empty. */
@SuppressWarnings("ArrayRecordComponent")
record Multipart(Map<String, String> fields, String fileName, byte[] content) {
  static Multipart of(Call call) {
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, "/", Unpooled.wrappedBuffer(call.bytes()));
    HttpPostRequestDecoder decoder = null;
    try {
      request
          .headers()
          .set(
              "Content-Type",
              requireNonNullElse(call.header("Content-Type"), "application/x-www-form-urlencoded"));
      decoder = new HttpPostRequestDecoder(new DefaultHttpDataFactory(false), request, UTF_8);
      Map<String, String> fields = new HashMap<>();
      FileUpload file = null;
      for (InterfaceHttpData part : decoder.getBodyHttpDatas()) {
        if (part instanceof FileUpload upload) {
          file = upload;
        } else if (part instanceof Attribute field) {
          fields.put(field.getName(), field.getValue());
        }
      }
      return file == null
          ? new Multipart(fields, "", new byte[0])
          : new Multipart(fields, file.getFilename(), file.get());
    } catch (IOException
        | DecoderException
        | IllegalArgumentException
        | IndexOutOfBoundsException e) {
      throw new InvalidArgumentException("The request's body is not a form with a file.", e);
    } finally {
      if (decoder != null) {
        decoder.destroy();
      }
    }
  }
}
