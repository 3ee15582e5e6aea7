package sampler;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;

/** A field of a subclass of {@link Event}. */
final class CustomField {
    final Field field;
    final FieldKind kind;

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

    String text(Event event) throws IllegalAccessException {
        Object value = field.get(event);
        if (value instanceof String) {
            return (String) value;
        } else if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        } else if (value instanceof Class) {
            return ((Class<?>) value).getName();
        }
        return value == null ? "" : value.toString();
    }

    /** For any kind but text. Amounts of bytes and of time have no sign. */
    long bits(Event event) throws IllegalAccessException {
        if (kind == FieldKind.INTEGER) {
            return field.getLong(event);
        } else if (kind == FieldKind.BOOLEAN) {
            return field.getBoolean(event) ? 1 : 0;
        } else if (kind == FieldKind.REAL) {
            return Double.doubleToRawLongBits(field.getDouble(event));
        } else if (kind == FieldKind.BYTES) {
            return Math.max(field.getLong(event), 0);
        }
        Duration duration = (Duration) field.get(event);
        if (duration == null || duration.isNegative()) {
            return 0;
        }
        boolean fits = duration.getSeconds() < Long.MAX_VALUE / 1_000_000_000;
        return fits ? duration.toNanos() : Long.MAX_VALUE;
    }
}
