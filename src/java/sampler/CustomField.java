package sampler;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.time.Duration;

/** A field of a subclass of {@link Event}, and how it is written. */
final class CustomField {
    final FieldKind kind;
    private final Field field;

    private CustomField(Field field, FieldKind kind) {
        this.field = field;
        this.kind = kind;
        field.setAccessible(true);
    }

    /** Null for a field that is not recorded. */
    static CustomField of(Field field) {
        boolean hidden = (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0;
        FieldKind kind = hidden || field.isSynthetic() ? null : kindOf(field);
        return kind == null ? null : new CustomField(field, kind);
    }

    private static FieldKind kindOf(Field field) {
        Class<?> type = field.getType();
        if (type == String.class || type == char.class || type == Class.class || type.isEnum()) {
            return FieldKind.TEXT;
        } else if (type == Duration.class) {
            return FieldKind.DURATION;
        } else if (type == boolean.class) {
            return FieldKind.BOOLEAN;
        } else if (type == double.class || type == float.class) {
            return FieldKind.REAL;
        } else if (type.isPrimitive()) {
            return field.isAnnotationPresent(Bytes.class) ? FieldKind.BYTES : FieldKind.INTEGER;
        }
        return null;
    }

    String name() {
        Name name = field.getAnnotation(Name.class);
        return name == null || name.value().isEmpty() ? field.getName() : name.value();
    }

    /**
     * A handle (int at, int limit, ByteBuffer out, Event event) that writes the fields in a row, and
     * returns where they end. A text that might pass the limit is left out, and puts the end past
     * it. The JIT compiles such a handle as one method, which is several times faster than
     * reflection.
     */
    static MethodHandle writerOf(CustomField[] fields, int textBytes)
            throws ReflectiveOperationException {
        if (fields.length == 0) {
            return MethodHandles.dropArguments(
                    MethodHandles.identity(int.class), 1, int.class, ByteBuffer.class, Event.class);
        }
        return writerOf(fields, 0, fields.length, textBytes);
    }

    /** Halving keeps the nesting within the depth that the JIT inlines. */
    private static MethodHandle writerOf(CustomField[] fields, int from, int to, int textBytes)
            throws ReflectiveOperationException {
        if (to - from == 1) {
            return fields[from].writer(textBytes);
        }
        int half = (from + to) / 2;
        return MethodHandles.foldArguments(
                MethodHandles.dropArguments(writerOf(fields, half, to, textBytes), 1, int.class),
                writerOf(fields, from, half, textBytes));
    }

    private MethodHandle writer(int textBytes) throws ReflectiveOperationException {
        MethodHandle put = kind == FieldKind.TEXT
                ? MethodHandles.insertArguments(find("putText", Object.class, int.class), 4, textBytes)
                : kind == FieldKind.DURATION ? find("putDuration", Duration.class)
                : kind == FieldKind.BOOLEAN  ? find("putBoolean", boolean.class)
                : kind == FieldKind.REAL     ? find("putReal", double.class)
                : kind == FieldKind.BYTES    ? find("putAmount", long.class)
                                             : find("putInteger", long.class);
        MethodHandle get = MethodHandles.lookup().unreflectGetter(field);
        return MethodHandles.filterArguments(
                put, 3, get.asType(methodType(put.type().parameterType(3), Event.class)));
    }

    private static MethodHandle find(String name, Class<?>... rest)
            throws ReflectiveOperationException {
        return MethodHandles.lookup().findStatic(CustomField.class, name,
                methodType(int.class, int.class, int.class, ByteBuffer.class)
                        .appendParameterTypes(rest));
    }

    static int putInteger(int at, int limit, ByteBuffer out, long value) {
        out.putLong(at, value);
        return at + Long.BYTES;
    }

    static int putBoolean(int at, int limit, ByteBuffer out, boolean value) {
        return putInteger(at, limit, out, value ? 1 : 0);
    }

    static int putReal(int at, int limit, ByteBuffer out, double value) {
        return putInteger(at, limit, out, Double.doubleToRawLongBits(value));
    }

    /** Amounts of bytes and of time have no sign. */
    static int putAmount(int at, int limit, ByteBuffer out, long value) {
        return putInteger(at, limit, out, Math.max(value, 0));
    }

    static int putDuration(int at, int limit, ByteBuffer out, Duration value) {
        long nanos = value == null || value.isNegative()              ? 0
                : value.getSeconds() < Long.MAX_VALUE / 1_000_000_000 ? value.toNanos()
                                                                      : Long.MAX_VALUE;
        return putInteger(at, limit, out, nanos);
    }

    static int putText(int at, int limit, ByteBuffer out, Object value, int room) {
        String text = value instanceof String ? (String) value : textOf(value);
        if (at + Math.min(room, (long) Texts.MOST_BYTES_A_CHAR * text.length()) >= limit) {
            return Math.max(at, limit + 1);
        }
        return Texts.put(out, at, text, room);
    }

    private static String textOf(Object value) {
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        } else if (value instanceof Class) {
            return ((Class<?>) value).getName();
        }
        return value == null ? "" : value.toString();
    }
}
