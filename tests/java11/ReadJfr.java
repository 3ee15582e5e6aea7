import java.io.PrintStream;
import java.nio.file.Paths;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordingFile;

/**
 * Reads a JFR file with the JDK's own parser, and writes PREFIX.cpu, .alloc, .lock and .gc as
 * collapsed stacks. It is compiled by the JDK under test, since Java 8's platform lacks jdk.jfr.
 */
public class ReadJfr {
    static final Map<String, Map<String, Long>> sums = new TreeMap<>();

    static String stackOf(RecordedStackTrace trace) {
        if (trace == null || trace.getFrames().isEmpty()) {
            return "[unwalkable: no stack]";
        }
        StringBuilder stack = new StringBuilder();
        for (RecordedFrame frame : trace.getFrames()) {
            RecordedMethod method = frame.getMethod();
            String holder = method.getDescriptor().equals("()L;") ? "" : method.getType().getName() + ".";
            String line = frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "";
            stack.insert(0, ";" + holder + method.getName() + line);
        }
        return trace.isTruncated() ? "[truncated]" + stack : stack.substring(1);
    }

    static void add(String kind, String stack, long weight) {
        sums.computeIfAbsent(kind, key -> new TreeMap<>()).merge(stack, weight, Long::sum);
    }

    static void addLock(RecordedEvent event, RecordedClass lock) {
        if (lock != null && !lock.getName().contains("Condition")) {
            add("lock", stackOf(event.getStackTrace()) + ";" + lock.getName(), event.getDuration().toNanos());
        }
    }

    static void add(RecordedEvent event) {
        switch (event.getEventType().getName()) {
        case "jdk.ExecutionSample":
            add("cpu", stackOf(event.getStackTrace()), 1);
            break;
        case "jdk.ObjectAllocationInNewTLAB":
            add("alloc", stackOf(event.getStackTrace()), event.getLong("tlabSize"));
            break;
        case "jdk.ObjectAllocationOutsideTLAB":
            add("alloc", stackOf(event.getStackTrace()), event.getLong("allocationSize"));
            break;
        case "jdk.ObjectAllocationSample":
            add("alloc", stackOf(event.getStackTrace()), event.getLong("weight"));
            break;
        case "jdk.JavaMonitorEnter":
            addLock(event, event.getClass("monitorClass"));
            break;
        case "jdk.ThreadPark":
            addLock(event, event.getClass("parkedClass"));
            break;
        case "jdk.GCPhasePause":
            add("gc", "at " + event.getStartTime().toEpochMilli(), 1);
            break;
        default:
            break;
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (RecordingFile file = new RecordingFile(Paths.get(arguments[0]))) {
            while (file.hasMoreEvents()) {
                add(file.readEvent());
            }
        }
        for (Map.Entry<String, Map<String, Long>> kind : sums.entrySet()) {
            try (PrintStream out = new PrintStream(arguments[1] + "." + kind.getKey(), "UTF-8")) {
                kind.getValue().forEach((stack, weight) -> out.println(stack + " " + weight));
            }
        }
    }
}
