package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * What must be known of a workbook's ZIP archive before the library opens it.
 *
 * @param awaitsCalculation whether a program wrote its formulas and left their results to Excel
 */
record WorkbookArchive(boolean hasStyles, boolean awaitsCalculation) {
  /** A text of the XML may be held several times over, as characters of two bytes. */
  private static final int MEMORY_PER_BYTE = 4;

  private static final long MAX_SHARED_BYTES = 256L << 20;

  static WorkbookArchive of(Input input) {
    try (ZipFile zip = ZipFile.builder().setPath(input.file()).get()) {
      List<ZipArchiveEntry> parts = Collections.list(zip.getEntries());
      ZipArchiveEntry index =
          parts.stream()
              .filter(part -> isNamed(part, "workbook.xml"))
              .findFirst()
              .orElseThrow(
                  () ->
                      new InvalidArgumentException(
                          "%s is a ZIP archive, but no .xlsx workbook. Unpack it, or save it as .xlsx."
                              .formatted(input.name())));
      if (input.options().sharesMemory) {
        requireRoom(input.name(), zip, parts);
      }
      return new WorkbookArchive(
          parts.stream().anyMatch(part -> isNamed(part, "styles.xml")),
          has(zip, index, WorkbookArchive::asksForCalculation));
    } catch (IOException e) {
      throw damaged(input.name(), e);
    }
  }

  static InvalidArgumentException damaged(String name, @Nullable Exception cause) {
    String message =
        "%s is cut short, damaged or in Strict Open XML. Open it, and save it as an ordinary .xlsx workbook."
            .formatted(name);
    return cause == null
        ? new InvalidArgumentException(message)
        : new InvalidArgumentException(message, cause);
  }

  private static boolean isNamed(ZipArchiveEntry part, String name) {
    return ("/" + part.getName()).toLowerCase(Locale.ROOT).endsWith("/" + name);
  }

  /** The bytes are counted, since an archive may state any size. */
  private static void requireRoom(String name, ZipFile zip, List<ZipArchiveEntry> parts)
      throws IOException {
    long most = Math.min(MAX_SHARED_BYTES, Runtime.getRuntime().maxMemory() / 5 / MEMORY_PER_BYTE);
    long left = most;
    for (ZipArchiveEntry part : parts) {
      try (InputStream bytes = zip.getInputStream(part)) {
        left -= IOUtils.skip(bytes, left + 1);
      }
      if (left < 0) {
        throw new InvalidArgumentException(
            "%s unpacks to over %s MiB, which is too much of this server's memory. Load it with 'tarn table create'."
                .formatted(name, most >> 20));
      }
      if (has(zip, part, WorkbookArchive::isBeyondLastColumn)) {
        throw damaged(name, null);
      }
    }
  }

  /** The library would make room for every cell to the left of it. */
  private static boolean isBeyondLastColumn(XMLStreamReader element) {
    String address =
        element.getLocalName().equals("c") ? element.getAttributeValue(null, "r") : null;
    return address != null && !address.matches("(?i)\\$?[A-Z]{1,3}\\$?\\d+");
  }

  private static boolean asksForCalculation(XMLStreamReader element) {
    String asks = element.getAttributeValue(null, "fullCalcOnLoad");
    return "1".equals(asks) || "true".equals(asks);
  }

  private static boolean has(ZipFile zip, ZipArchiveEntry part, Predicate<XMLStreamReader> element)
      throws IOException {
    XMLInputFactory factory = XMLInputFactory.newFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    try (InputStream bytes = zip.getInputStream(part)) {
      XMLStreamReader xml = factory.createXMLStreamReader(bytes);
      while (xml.hasNext()) {
        if (xml.next() == XMLStreamReader.START_ELEMENT && element.test(xml)) {
          return true;
        }
      }
      return false;
    } catch (XMLStreamException notXml) {
      // It is a picture, say, or else the library fails at the same place.
      return false;
    }
  }
}
