import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** The workload's side of bench/lib/turns.sh. */
final class Turns {
    interface Workload {
        /** Works for that long, and returns its figures. */
        String run(long durationNs) throws Exception;
    }

    /** Serves turns until one of no length is asked for, and then ends the JVM. */
    static void serve(String greeting, Workload workload) throws Exception {
        BufferedReader in =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("turn " + greeting);
        for (String line; (line = in.readLine()) != null && !line.equals("0"); ) {
            System.out.println("turn " + workload.run(Long.parseLong(line) * 1_000_000));
        }
        System.exit(0);
    }
}
