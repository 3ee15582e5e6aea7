package sampler;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A subclass of {@link Event}, as the agent knows it (agent/api/custom.h). */
final class CustomType {
    static final long UNWANTED = Long.MAX_VALUE;

    private static final int THRESHOLD_AT = 0; // in struct custom_demand
    private static final int STACK_AT = 8;
    private static final int SIZE_AT = 0; // in struct custom_record
    private static final int INDEX_AT = 4;
    private static final int START_AT = 8;
    private static final int DURATION_AT = 16;
    private static final int VIRTUAL_ID_AT = 24;
    private static final int FIELDS_AT = 32;
    private static final int NAME_BYTES = 1024;
    private static final int TEXT_BYTES = 8192;

    private static final ClassValue<CustomType> types = new ClassValue<CustomType>() {
        @Override
        protected CustomType computeValue(Class<?> type) {
            try {
                return new CustomType(type);
            } catch (RuntimeException | ReflectiveOperationException refusal) {
                return new CustomType(type, refusal.getMessage());
            } catch (LinkageError absentClass) {
                return new CustomType(type, absentClass.toString());
            }
        }
    };

    private final MethodHandle fieldWriter;
    private final int index;
    private final int spareBytes; // all that a record may hold besides the texts of its fields
    private final ByteBuffer demand;

    /** One that is never wanted. */
    private CustomType(Class<?> type, String obstacle) {
        System.err.println("sampler: events of " + type.getName() + " are left out: " + obstacle);
        fieldWriter = null;
        index = spareBytes = 0;
        demand = ByteBuffer.allocate(Long.BYTES).putLong(THRESHOLD_AT, UNWANTED);
    }

    private CustomType(Class<?> type) throws ReflectiveOperationException {
        CustomField[] fields = fieldsOf(type).toArray(new CustomField[0]);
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
        names.addAll(0, titlesOf(type));
        Threshold least = type.getAnnotation(Threshold.class);
        StackTrace stack = type.getAnnotation(StackTrace.class);
        index = Agent.define(Texts.encodeRow(names), kinds,
                least == null ? 0 : least.unit().toNanos(least.value()),
                stack == null || stack.value());
        demand = Agent.demand(index).order(ByteOrder.nativeOrder());
        spareBytes = FIELDS_AT + Long.BYTES * fields.length + LabelSlot.TEXT_BYTES + Long.BYTES;
        fieldWriter = CustomField.writerOf(fields,
                Math.min(TEXT_BYTES, (Scratch.BYTES - 2 * NAME_BYTES) / Math.max(texts, 1)));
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
        return demand.getLong(THRESHOLD_AT);
    }

    void commit(Event event, long startNanos, long durationNanos) {
        long id = Threads.idOf(Thread.currentThread());
        int batch = demand.get(STACK_AT) != 0 ? Batch.NONE : Batch.of(id);
        if (batch == Batch.NONE || !append(batch, event, id, startNanos, durationNanos)) {
            commitSlowly(batch, event, id, startNanos, durationNanos);
        }
    }

    /** False if the batch has no room. */
    private boolean append(int batch, Event event, long id, long start, long duration) {
        int at = Batch.end(batch);
        int limit = batch + Batch.BYTES - spareBytes;
        int end = at > limit ? at : write(Batch.SPACE, at, limit, event, start, duration);
        if (end > limit) {
            return false;
        }
        end = LabelSlot.copyOwn(id, Batch.SPACE, end);
        Batch.SPACE.putInt(at + SIZE_AT, end - at);
        Batch.publish(batch, end);
        return true;
    }

    /** The next batch may have room. Otherwise the agent takes the event, and perhaps the stack. */
    private void commitSlowly(int full, Event event, long id, long start, long duration) {
        int batch = full == Batch.NONE ? full : Batch.renew(full, id);
        if (batch != Batch.NONE && append(batch, event, id, start, duration)) {
            return;
        }
        Thread thread = Thread.currentThread();
        Scratch scratch = Scratch.take(id);
        if (scratch == null) {
            Agent.loseEvent();
            return;
        }
        try {
            int end = write(scratch.memory, 0, Scratch.BYTES, event, start, duration);
            if (Threads.isVirtual(thread)) {
                scratch.memory.putLong(VIRTUAL_ID_AT, id);
                end = Texts.put(scratch.memory, end, thread.getName(), NAME_BYTES);
            }
            scratch.memory.putInt(SIZE_AT, end);
            Agent.commit(scratch.address);
        } finally {
            scratch.giveBack();
        }
    }

    private int write(ByteBuffer out, int at, int limit, Event event, long start, long duration) {
        out.putInt(at + INDEX_AT, index);
        out.putLong(at + START_AT, start);
        out.putLong(at + DURATION_AT, duration);
        out.putLong(at + VIRTUAL_ID_AT, 0);
        try {
            return (int) fieldWriter.invokeExact(at + FIELDS_AT, limit, out, event);
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
