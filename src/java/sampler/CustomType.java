package sampler;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A subclass of {@link Event}, as the agent knows it (agent/api/custom.h). */
final class CustomType {
    static final long UNWANTED = Long.MAX_VALUE;

    private static final int VIRTUAL_ID_AT = 0;
    private static final int VIRTUAL_NAME_AT = 8;
    private static final int FIELDS_AT = 16;
    private static final int NAME_BYTES = 1024;
    private static final int TEXT_BYTES = 8192;

    private static final ClassValue<CustomType> types = new ClassValue<CustomType>() {
        @Override
        protected CustomType computeValue(Class<?> type) {
            try {
                return new CustomType(type);
            } catch (RuntimeException refusal) {
                System.err.println("sampler: events of " + type.getName() + " are left out: "
                        + refusal.getMessage());
                return new CustomType();
            }
        }
    };

    private final CustomField[] fields;
    private final int index;
    private final int textBytes;
    private final ByteBuffer threshold;

    /** One that is never wanted. */
    private CustomType() {
        fields = null;
        index = textBytes = 0;
        threshold = ByteBuffer.allocateDirect(Long.BYTES).putLong(0, UNWANTED);
    }

    private CustomType(Class<?> type) {
        fields = fieldsOf(type).toArray(new CustomField[0]);
        List<String> names = new ArrayList<>(Arrays.asList("duration_ns", "stack"));
        int[] kinds = new int[names.size() + fields.length];
        kinds[0] = FieldKind.DURATION.ordinal();
        kinds[1] = FieldKind.STACK.ordinal();
        int texts = 0;
        for (CustomField field : fields) {
            String name = field.name();
            while (names.contains(name)) {
                name += "_";
            }
            kinds[names.size()] = field.kind.ordinal();
            names.add(name);
            texts += field.kind == FieldKind.TEXT ? 1 : 0;
        }
        textBytes = Math.min(TEXT_BYTES, (Scratch.BYTES - 2 * NAME_BYTES) / Math.max(texts, 1));
        names.addAll(0, titlesOf(type));
        Threshold least = type.getAnnotation(Threshold.class);
        StackTrace stack = type.getAnnotation(StackTrace.class);
        index = Agent.define(Texts.encodeRow(names), kinds,
                least == null ? 0 : least.unit().toNanos(least.value()),
                stack == null || stack.value());
        threshold = Agent.threshold(index).order(ByteOrder.nativeOrder());
    }

    static CustomType of(Class<?> type) {
        return types.get(type);
    }

    static String nameOf(Class<?> type) {
        Name name = type.getAnnotation(Name.class);
        return name == null ? type.getName() : name.value();
    }

    private static List<String> titlesOf(Class<?> type) {
        Label label = type.getAnnotation(Label.class);
        Category category = type.getAnnotation(Category.class);
        Description description = type.getAnnotation(Description.class);
        return Arrays.asList(nameOf(type), label == null ? nameOf(type) : label.value(),
                category == null ? "Application" : category.value(),
                description == null ? "" : description.value());
    }

    private static List<CustomField> fieldsOf(Class<?> type) {
        if (type == Event.class) {
            return new ArrayList<>();
        }
        List<CustomField> fields = fieldsOf(type.getSuperclass());
        for (Field declared : type.getDeclaredFields()) {
            CustomField field = CustomField.of(declared);
            if (field != null) {
                fields.add(field);
            }
        }
        return fields;
    }

    long thresholdNanos() {
        return threshold.getLong(0);
    }

    void commit(Event event, long startNanos, long durationNanos) {
        Thread thread = Thread.currentThread();
        Scratch scratch = Scratch.take(Threads.idOf(thread));
        if (scratch == null) {
            Agent.loseEvent();
            return;
        }
        try {
            write(event, thread, scratch.memory);
            Agent.commit(index, startNanos, durationNanos, scratch.address);
        } catch (IllegalAccessException impossible) {
            Agent.loseEvent();
        } finally {
            scratch.giveBack();
        }
    }

    private void write(Event event, Thread thread, ByteBuffer out) throws IllegalAccessException {
        int end = FIELDS_AT + Long.BYTES * fields.length;
        for (int i = 0; i < fields.length; i++) {
            boolean isText = fields[i].kind == FieldKind.TEXT;
            out.putLong(FIELDS_AT + Long.BYTES * i, isText ? end : fields[i].bits(event));
            if (isText) {
                end = Texts.put(out, end, fields[i].text(event), textBytes);
            }
        }
        boolean isVirtual = Threads.isVirtual(thread);
        out.putLong(VIRTUAL_ID_AT, isVirtual ? Threads.idOf(thread) : 0);
        if (isVirtual) {
            out.putLong(VIRTUAL_NAME_AT, end);
            Texts.put(out, end, thread.getName(), NAME_BYTES);
        }
    }
}
