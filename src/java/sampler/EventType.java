package sampler;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A type of recorded event: the profiler's own, or a subclass of {@link Event}. */
public final class EventType {
    private static final int FLAGS_AT = 4;
    private static final int FIELDS_AT = 5;
    private static final int SAMPLED = 1;
    private static final int CUSTOM = 4;

    private final String[] row;
    private final Map<String, FieldKind> fields = new LinkedHashMap<>();
    private final Map<String, Integer> positions = new HashMap<>();
    final FieldKind[] kinds;
    final boolean isCustom;
    /** Positions, or -1. */
    final int durationField;
    final int stackField;

    EventType(String[] row) {
        this.row = row;
        kinds = new FieldKind[(row.length - FIELDS_AT) / 2];
        for (int i = 0; i < kinds.length; i++) {
            kinds[i] = FieldKind.values()[Integer.parseInt(row[FIELDS_AT + 2 * i + 1])];
            fields.put(row[FIELDS_AT + 2 * i], kinds[i]);
            positions.put(row[FIELDS_AT + 2 * i], i);
        }
        int flags = Integer.parseInt(row[FLAGS_AT]);
        isCustom = (flags & CUSTOM) != 0;
        boolean weighsTime = (flags & SAMPLED) != 0 && kinds[1] == FieldKind.DURATION;
        durationField = weighsTime ? 1 : positions.getOrDefault("duration_ns", -1);
        stackField = positions.getOrDefault("stack", -1);
    }

    /** Such as "gc" or "shop.Payment". */
    public String getName() {
        return row[0];
    }

    /** What reports call it. */
    public String getLabel() {
        return row[1];
    }

    /** The group in which viewers list it. */
    public String getCategory() {
        return row[2];
    }

    /** What it means, or "". */
    public String getDescription() {
        return row[3];
    }

    /** Its fields by name, in order. */
    public Map<String, FieldKind> getFields() {
        return Collections.unmodifiableMap(fields);
    }

    int positionOf(String field) {
        Integer position = positions.get(field);
        if (position == null) {
            throw new IllegalArgumentException(
                    getName() + " has no field " + field + ", only " + fields.keySet());
        }
        return position;
    }

    @Override
    public String toString() {
        return getName() + fields;
    }
}
