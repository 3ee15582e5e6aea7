package sampler;

/** What a field of an event holds. */
public enum FieldKind {
    // In the order of enum field_kind in schema/event.h.

    /** A number of things, as a long. */
    COUNT,
    /** A {@link java.time.Duration}, or nanoseconds as a long. */
    DURATION,
    /** A number of bytes, as a long. */
    BYTES,
    /** A long. */
    INTEGER,
    /** A boolean. */
    BOOLEAN,
    /** A double. */
    REAL,
    /** A String. */
    TEXT,
    /** A list of {@link Frame}. */
    STACK
}
