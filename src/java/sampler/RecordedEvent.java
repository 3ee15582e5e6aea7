package sampler;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * An event from an {@link EventStream}. It never changes, and may be kept. The methods that take a
 * field's name throw IllegalArgumentException if there is no such field, or it is of another kind.
 */
public final class RecordedEvent {
    private final EventType type;
    private final long startNanos;
    private final RecordedThread thread;
    private final Map<String, String> labels;
    private final long[] numbers;
    private final Object[] objects;

    RecordedEvent(EventType type, long startNanos, RecordedThread thread,
            Map<String, String> labels, long[] numbers, Object[] objects) {
        this.type = type;
        this.startNanos = startNanos;
        this.thread = thread;
        this.labels = labels;
        this.numbers = numbers;
        this.objects = objects;
    }

    /** Its name, description and fields. */
    public EventType getEventType() {
        return type;
    }

    /** When it began, or happened. */
    public Instant getStartTime() {
        return Instant.ofEpochSecond(0, startNanos);
    }

    /** Its start, plus its duration. */
    public Instant getEndTime() {
        return getStartTime().plus(getDuration());
    }

    /** How long it lasted, or the time that a sample stands for; zero for other events. */
    public Duration getDuration() {
        return Duration.ofNanos(durationNanos());
    }

    /** Its thread, or null for an event of the whole JVM. */
    public RecordedThread getThread() {
        return thread;
    }

    /** The labels that its thread had. */
    public Map<String, String> getLabels() {
        return labels;
    }

    /** Its frames, the innermost first; none for an event without a stack. */
    public List<Frame> getStackTrace() {
        return type.stackField < 0 ? Collections.emptyList() : getFrames("stack");
    }

    /** Whether its type has this field. */
    public boolean hasField(String field) {
        return type.getFields().containsKey(field);
    }

    /** A count, an integer, a number of bytes, or a duration in nanoseconds. */
    public long getLong(String field) {
        return numbers[find(field, FieldKind.COUNT, FieldKind.INTEGER)];
    }

    /** The same, if it fits in an int; otherwise this throws ArithmeticException. */
    public int getInt(String field) {
        return Math.toIntExact(getLong(field));
    }

    /** Any number. */
    public double getDouble(String field) {
        int at = type.positionOf(field);
        return type.kinds[at] == FieldKind.REAL ? Double.longBitsToDouble(numbers[at])
                : getLong(field);
    }

    /** A boolean field. */
    public boolean getBoolean(String field) {
        return numbers[find(field, FieldKind.BOOLEAN, FieldKind.BOOLEAN)] != 0;
    }

    /** A field that holds a time. */
    public Duration getDuration(String field) {
        return Duration.ofNanos(numbers[find(field, FieldKind.DURATION, FieldKind.DURATION)]);
    }

    /** A text, which is "" where the event had null. */
    public String getString(String field) {
        return (String) objects[find(field, FieldKind.TEXT, FieldKind.TEXT)];
    }

    /** A stack, the innermost frame first. */
    @SuppressWarnings("unchecked")
    public List<Frame> getFrames(String field) {
        Object frames = objects[find(field, FieldKind.STACK, FieldKind.STACK)];
        return frames == null ? Collections.emptyList() : (List<Frame>) frames;
    }

    /** Any field, as a Long, Duration, Boolean, Double, String or List. */
    public Object getValue(String field) {
        switch (type.kinds[type.positionOf(field)]) {
            case DURATION:
                return getDuration(field);
            case BOOLEAN:
                return getBoolean(field);
            case REAL:
                return getDouble(field);
            case TEXT:
                return getString(field);
            case STACK:
                return getFrames(field);
            default:
                return getLong(field);
        }
    }

    private int find(String field, FieldKind first, FieldKind last) {
        int at = type.positionOf(field);
        if (type.kinds[at].compareTo(first) < 0 || type.kinds[at].compareTo(last) > 0) {
            throw new IllegalArgumentException(
                    type.getName() + "." + field + " is of the kind " + type.kinds[at]);
        }
        return at;
    }

    long durationNanos() {
        return type.durationField < 0 ? 0 : numbers[type.durationField];
    }

    long endNanos() {
        return startNanos + durationNanos();
    }

    void dropStack() {
        if (type.stackField >= 0) {
            objects[type.stackField] = null;
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(type.getName()).append(" at ").append(getStartTime());
        if (thread != null) {
            text.append(" on ").append(thread);
        }
        for (String field : type.getFields().keySet()) {
            text.append(' ').append(field).append('=').append(getValue(field));
        }
        return text.append(labels.isEmpty() ? "" : " " + labels).toString();
    }
}
