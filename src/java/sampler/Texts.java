package sampler;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Text as the agent takes and gives it: UTF-8, ended by a NUL where several stand in a row. */
final class Texts {
    static final int MOST_BYTES_A_CHAR = 3;

    private static final long LANES = 0x0001_0001_0001_0001L;

    private Texts() {}

    static byte[] encode(String text) {
        return text.replace('\0', '\uFFFD').getBytes(StandardCharsets.UTF_8);
    }

    static String decode(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    static byte[] encodeRow(List<String> texts) {
        StringBuilder row = new StringBuilder();
        for (String text : texts) {
            row.append(text.replace('\0', '\uFFFD')).append('\0');
        }
        return row.toString().getBytes(StandardCharsets.UTF_8);
    }

    static String[] decodeRow(byte[] row) {
        String[] texts = decode(row).split("\0", -1);
        return Arrays.copyOf(texts, texts.length - 1);
    }

    /** Writes at most {@code room} bytes of the text and then a NUL, and returns where they end. */
    static int put(ByteBuffer out, int at, String text, int room) {
        int length = Math.min(text.length(), room);
        boolean isPlain = length < Long.BYTES ? putChars(out, at, text, length)
                                              : putWords(out, at, text, length);
        if (!isPlain) {
            length = putEncoded(out, at, text, room);
        }
        out.put(at + length, (byte) 0);
        return at + length + 1;
    }

    /** How many bytes {@link #put} needs for it at most, without the NUL. */
    static int sizeOf(String text, int room) {
        return text.length() >= room ? room : Math.min(encode(text).length, room);
    }

    /** These two return false, having written nonsense, unless it is ASCII without a NUL. */
    private static boolean putChars(ByteBuffer out, int at, String text, int length) {
        int beyondAscii = 0;
        for (int i = 0; i < length; i++) {
            char unit = text.charAt(i);
            beyondAscii |= unit | unit - 1;
            out.put(at + i, (byte) unit);
        }
        return beyondAscii >>> 7 == 0;
    }

    private static boolean putWords(ByteBuffer out, int at, String text, int length) {
        int last = length - Long.BYTES;
        long beyondAscii = putWord(out, at, text, last);
        for (int i = 0; i < last; i += Long.BYTES) {
            beyondAscii |= putWord(out, at, text, i);
        }
        return (beyondAscii & 0xff80 * LANES) == 0;
    }

    private static long putWord(ByteBuffer out, int at, String text, int i) {
        long even = everyOther(text, i);
        long odd = everyOther(text, i + 1);
        out.putLong(at + i, even | odd << Byte.SIZE);
        return even | even - LANES | odd | odd - LANES;
    }

    private static long everyOther(String text, int i) {
        return text.charAt(i) | (long) text.charAt(i + 2) << 16 | (long) text.charAt(i + 4) << 32
                | (long) text.charAt(i + 6) << 48;
    }

    private static int putEncoded(ByteBuffer out, int at, String text, int room) {
        byte[] bytes = encode(text.substring(0, Math.min(text.length(), room + 1)));
        int length = Math.min(bytes.length, room);
        while (length < bytes.length && (bytes[length] & 0xc0) == 0x80) {
            length--;
        }
        for (int i = 0; i < length; i++) {
            out.put(at + i, bytes[i]);
        }
        return length;
    }
}
