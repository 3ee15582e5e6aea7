import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** Updates and joins in an in-memory H2 database. A turn's figure is its transactions. */
public final class Database {
    private static final int CUSTOMERS = 1_000;
    private static final int ORDERS = 20_000;

    private static void fill(Connection database) throws SQLException {
        try (Statement sql = database.createStatement()) {
            sql.execute("create table customers(id int primary key, name varchar) as select x,"
                    + " 'customer ' || x from system_range(0, " + CUSTOMERS + ")");
            sql.execute("create table orders(id int primary key, customer int, cents int) as select"
                    + " x, mod(x, " + CUSTOMERS + "), x from system_range(0, " + ORDERS + ")");
            sql.execute("create index on orders(customer)");
        }
    }

    public static void main(String[] args) throws Exception {
        Connection database = DriverManager.getConnection("jdbc:h2:mem:");
        fill(database);
        PreparedStatement update =
                database.prepareStatement("update orders set cents = cents + 1 where id = ?");
        PreparedStatement query = database.prepareStatement(
                "select name, sum(cents) from orders o left join customers c on c.id = o.customer"
                        + " where o.customer between ?1 and ?1 + 1 group by name order by 2");
        Random random = new Random(1);
        Turns.serve("", durationNs -> {
            long transactions = 0;
            for (long end = System.nanoTime() + durationNs; System.nanoTime() < end; ) {
                update.setInt(1, random.nextInt(ORDERS));
                update.executeUpdate();
                query.setInt(1, random.nextInt(CUSTOMERS));
                try (ResultSet rows = query.executeQuery()) {
                    transactions += rows.next() ? 1 : 0;
                }
            }
            return Long.toString(transactions);
        });
    }
}
