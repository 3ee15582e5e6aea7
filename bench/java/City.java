import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import sampler.Event;
import sampler.Name;
import sampler.StackTrace;

/**
 * A service of THREADS threads, which wait DEPTH frames down and between them serve 500 requests a
 * second. Each request takes its own way through 30 more frames, and commits EVENTS custom events.
 */
public final class City {
    @Name("city.Query")
    static final class Query extends Event {
        String table;
        int rows;
    }

    @Name("city.Beat")
    @StackTrace(false)
    static final class Beat extends Event {}

    private static final Pattern DATE = Pattern.compile("(\\d+)-(\\d+)-(\\d+)T");
    private static final long REQUEST_GAP_NS = 2_000_000;
    private static volatile Object sink;
    private static int events;

    private static void respond() {
        String now = DateTimeFormatter.ISO_DATE_TIME.format(Instant.now().atZone(ZoneOffset.UTC));
        sink = DATE.matcher(now).replaceAll("$3.$2.$1 ");
        sink = new byte[50_000];
        sink = BigInteger.valueOf(now.hashCode()).pow(600);
        for (int i = 0; i < events; i++) {
            Query query = new Query();
            query.begin();
            query.table = i % 2 == 0 ? "orders" : "stock";
            query.rows = i;
            query.commit();
        }
    }

    private static void left(int way) {
        route(way);
    }

    private static void right(int way) {
        route(way);
    }

    private static void route(int way) {
        if (way == 1) {
            respond();
        } else if (way % 2 == 0) {
            left(way / 2);
        } else {
            right(way / 2);
        }
    }

    private static void serve(int depth, long meanGapNs) {
        if (depth > 0) {
            serve(depth - 1, meanGapNs);
            return;
        }
        for (Random random = new Random(); ; ) {
            LockSupport.parkNanos((long) (2 * meanGapNs * random.nextDouble()));
            route(1 << 15 | random.nextInt(1 << 15));
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        int threads = Integer.parseInt(arguments[0]);
        int depth = Integer.parseInt(arguments[1]);
        events = Integer.parseInt(arguments[2]);
        for (int i = 0; i < threads; i++) {
            String name = "pool-" + i % 20 + "-thread-" + i;
            new Thread(() -> serve(depth, threads * REQUEST_GAP_NS), name).start();
        }
        System.out.println("ready");
        while (true) {
            new Beat().commit();
            Thread.sleep(7);
        }
    }
}
