import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import sampler.Event;
import sampler.EventStream;
import sampler.FieldKind;
import sampler.Frame;
import sampler.RecordedEvent;
import sampler.SamplerException;
import sampler.StackTrace;

/** Reads event streams, and judges what they give. */
final class ApiStream {
    @StackTrace(false)
    static final class Note extends Event {
        String text;
    }

    private ApiStream() {}

    static List<RecordedEvent> collect(EventStream stream, String name) {
        List<RecordedEvent> events = new CopyOnWriteArrayList<>();
        stream.onEvent(name, events::add);
        return events;
    }

    static void checkPayment(RecordedEvent first) {
        Check.equal(first.getEventType().getCategory(), "Shop");
        Check.equal(first.getEventType().getDescription(), "A charge");
        Check.equal(first.getEventType().getFields().get("size"), FieldKind.BYTES);
        Check.equal(first.getString("customer"), ApiEvents.ODD);
        Check.equal(first.getLabels().get("endpoint"), ApiEvents.ODD);
        Check.equal(first.getDouble("rate"), 0.5);
        Check.equal(first.getValue("waited"), Duration.ofMillis(3));
        Check.equal(first.getThread().getName(), "main");
        Check.that(Duration.between(first.getEndTime(), Instant.now()).abs().getSeconds() < 100, first);
        Frame leaf = first.getStackTrace().get(0);
        Check.equal(leaf.getMethodName() + " " + leaf.getFileName(), "pay ApiEvents.java");
        Check.that(leaf.getLineNumber() > first.getStackTrace().size(), leaf);
        Check.fails(IllegalArgumentException.class, "no field", () -> first.getLong("pence"));
        Check.fails(IllegalArgumentException.class, "TEXT", () -> first.getLong("customer"));
    }

    static void eachStreamGetsWhatItAskedFor() throws InterruptedException {
        try (EventStream full = new EventStream(); EventStream lean = new EventStream()) {
            AtomicInteger errors = new AtomicInteger();
            full.onEvent("shop.Payment", event -> Check.that(false, "thrown on purpose"));
            full.onError(error -> errors.incrementAndGet());
            List<RecordedEvent> payments = collect(full, "shop.Payment");
            List<RecordedEvent> calls = collect(full, "call");
            List<RecordedEvent> others = new CopyOnWriteArrayList<>();
            lean.enable("shop.*").withThreshold(Duration.ofHours(1));
            lean.enable(ApiEvents.Rare.class).withThreshold(Duration.ZERO).withStackTrace();
            lean.onEvent(others::add);
            full.startAsync();
            lean.startAsync();
            Check.fails(IllegalStateException.class, "started", () -> full.enable("gc"));
            ApiEvents.trade();
            full.stop();
            lean.stop();
            Check.equal(payments.size() + " " + errors + " " + calls.size(), "100 100 200");
            checkPayment(payments.stream().filter(e -> e.getLong("cents") == 0).findAny().get());
            Check.equal(others.size(), 100);
            Check.equal(others.get(0).getStackTrace().get(0).getMethodName(), "trade");
        }
    }

    static void aCallbackKeepsThePatternsSettings() throws InterruptedException {
        try (EventStream stream = new EventStream()) {
            List<RecordedEvent> early = collect(stream, "shop.Payment");
            stream.enable("shop.*").withoutStackTrace();
            stream.enable("*$Rare").withThreshold(Duration.ZERO);
            stream.startAsync();
            List<RecordedEvent> late = collect(stream, ApiEvents.Rare.class.getName());
            Check.fails(IllegalStateException.class, "started", () -> collect(stream, "shopping"));
            ApiEvents.trade();
            stream.stop();
            Check.equal(early.size() + " " + late.size(), "100 100");
            Check.equal(early.get(0).getStackTrace().size(), 0);
        }
    }

    static void theProfilersOwnEventsCome() throws InterruptedException {
        try (EventStream stream = new EventStream()) {
            stream.enable("cpu").withPeriod(Duration.ofMillis(1));
            stream.enable("physical_memory").withPeriod(Duration.ofMillis(20));
            stream.enable("cpu_load").withPeriod(Duration.ofMillis(20));
            stream.enable("heap").withPeriod(Duration.ofHours(1));
            List<RecordedEvent> samples = collect(stream, "cpu");
            List<RecordedEvent> memory = collect(stream, "physical_memory");
            List<RecordedEvent> load = collect(stream, "cpu_load");
            List<RecordedEvent> heap = collect(stream, "heap");
            List<RecordedEvent> pauses = collect(stream, "gc");
            stream.startAsync();
            System.gc();
            Check.await("events", () -> {
                Spin.cpuMillis(30);
                return memory.size() > 5 && !pauses.isEmpty();
            });
            stream.stop();
            Check.that(samples.stream().anyMatch(e -> e.toString().contains("Spin.steps:")), "a line");
            long used = memory.get(0).getLong("used");
            Check.that(used > 1 << 20 && used <= memory.get(0).getLong("total"), memory);
            Check.that(load.stream().anyMatch(e -> e.getDouble("jvm") > 0), load);
            Check.equal(heap.stream().map(e -> e.getLong("max")).collect(Collectors.toList()).toString(),
                    "[" + Runtime.getRuntime().maxMemory() + "]");
            Check.that(pauses.get(0).getDuration().toNanos() > 0, pauses);
        }
    }

    static void aCallbackCanCloseIt() throws InterruptedException {
        EventStream stream = new EventStream();
        AtomicInteger seen = new AtomicInteger();
        stream.enable("heap").withPeriod(Duration.ofMillis(10));
        stream.onEvent(event -> {
            seen.incrementAndGet();
            stream.close();
        });
        Check.that(!stream.awaitTermination(Duration.ofMillis(1)), "not over before it starts");
        stream.start();
        stream.awaitTermination();
        Check.equal(seen.get(), 1);
        Check.fails(IllegalStateException.class, "closed", stream::start);
        Check.fails(SamplerException.class, "unknown option", new EventStream("nonsense")::start);
    }

    /** Texts that do not compress pass through many segments, and then fill the backlog. */
    static void aStuckCallbackLosesItsOwnEvents() throws InterruptedException {
        try (EventStream stream = new EventStream()) {
            Semaphore stuck = new Semaphore(0);
            AtomicLong seen = new AtomicLong();
            stream.onEvent(Note.class.getName(), event -> {
                if (event.getString("text").length() == 8192 && seen.incrementAndGet() == 1) {
                    stuck.acquireUninterruptibly();
                }
            });
            stream.startAsync();
            java.util.Random random = new java.util.Random(1);
            byte[] noise = new byte[6300];
            for (int i = 0; i < 6000; i++) {
                Note note = new Note();
                random.nextBytes(noise);
                note.text = java.util.Base64.getEncoder().encodeToString(noise);
                note.commit();
            }
            stuck.release();
            stream.stop();
            Check.that(seen.get() > 0 && stream.getLostEvents() > 0, seen);
            Check.equal(seen.get() + stream.getLostEvents(), 6000L);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        eachStreamGetsWhatItAskedFor();
        aCallbackKeepsThePatternsSettings();
        theProfilersOwnEventsCome();
        aCallbackCanCloseIt();
        aStuckCallbackLosesItsOwnEvents();
        EventStream open = new EventStream();
        open.onEvent("cpu", event -> {});
        open.startAsync();
        System.out.println("done");
    }
}
