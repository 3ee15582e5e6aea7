import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Checks, ranks and totals orders for three seconds. Its profile shows one avoidable cost. */
public final class Orders {
    private static final String[] CITIES = {"Lagos", "Lima", "Oslo", "Osaka", "Perth", "Pune"};

    private static final class Order {
        final String address;
        final String city;
        final BigDecimal price;

        Order(String line) {
            String[] fields = line.split(",");
            address = fields[0];
            city = fields[1];
            price = new BigDecimal(fields[2]);
        }
    }

    private static List<Order> receive(Random random) {
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            orders.add(new Order("buyer" + random.nextInt(1000) + "@example.org,"
                    + CITIES[random.nextInt(CITIES.length)] + "," + random.nextInt(500) + ".99"));
        }
        return orders;
    }

    /** String.matches compiles its pattern on every call. */
    private static boolean isValid(Order order) {
        return order.address.matches("[\\w.+-]+@([\\w-]+\\.)+(com|net|org)");
    }

    private static void rank(List<Order> orders) {
        orders.sort(Comparator.comparing(order -> order.price));
    }

    private static void total(List<Order> orders, Map<String, BigDecimal> totals) {
        for (Order order : orders) {
            totals.merge(order.city, order.price, BigDecimal::add);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Map<String, BigDecimal> totals = new TreeMap<>();
        long count = 0;
        for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
            List<Order> orders = receive(random);
            orders.removeIf(order -> !isValid(order));
            rank(orders);
            total(orders, totals);
            count += orders.size();
        }
        System.out.println(count + " orders from " + totals.size() + " cities");
    }
}
