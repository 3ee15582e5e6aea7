import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Has libc's qsort call back into Java, through the foreign function interface. */
@SuppressWarnings("restricted")
public final class Upcall {
    private static int compare(MemorySegment one, MemorySegment other) {
        Spin.steps(20_000);
        return Long.compare(one.address(), other.address());
    }

    public static void main(String[] args) throws Throwable {
        Linker linker = Linker.nativeLinker();
        FunctionDescriptor comparator =
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS);
        MethodHandle sort = linker.downcallHandle(
                linker.defaultLookup().find("qsort").orElseThrow(),
                FunctionDescriptor.ofVoid(
                        ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG, ValueLayout.ADDRESS));
        MemorySegment callback = linker.upcallStub(
                MethodHandles.lookup().findStatic(Upcall.class, "compare", comparator.toMethodType()),
                comparator, Arena.global());
        MemorySegment items = Arena.global().allocate(800);
        for (long end = Spin.cpuNanos() + 500_000_000; Spin.cpuNanos() < end; ) {
            sort.invokeExact(items, 100L, 8L, callback);
        }
    }
}
