package io.walpress.cli;

import io.walpress.codec.wal.Lsn;
import io.walpress.embedded.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.LongConsumer;

/** A small shop: orders with lines, stock that they draw on, and customers' balances. */
final class DemoLoad {
  private static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, name text, email text, balance numeric);
      CREATE TABLE products (id int PRIMARY KEY, name text, price numeric, stock int);
      CREATE TABLE orders (
        id bigserial PRIMARY KEY, customer int, placed timestamptz, status text, total numeric);
      CREATE INDEX ON orders (customer);
      CREATE TABLE order_lines (
        order_id bigint, line int, product int, quantity int, PRIMARY KEY (order_id, line));
      INSERT INTO customers
        SELECT n, 'Customer ' || n, 'c' || n || '@example.com', 0 FROM generate_series(1, 10000) n;
      INSERT INTO products
        SELECT n, 'Product ' || n, round((1 + random() * 99)::numeric, 2), 100000
        FROM generate_series(1, 1000) n;
      CREATE PROCEDURE place_orders(count int) LANGUAGE plpgsql AS $$
      DECLARE buyer int; item int; amount int; new_id bigint; due numeric; cost numeric;
      BEGIN
        FOR i IN 1..count LOOP
          buyer := 1 + floor(random() * 10000);
          due := 0;
          INSERT INTO orders (customer, placed, status)
            VALUES (buyer, clock_timestamp(), 'new') RETURNING id INTO new_id;
          FOR line IN 1..1 + floor(random() * 4) LOOP
            item := 1 + floor(random() * 1000);
            amount := 1 + floor(random() * 3);
            UPDATE products SET stock = stock - amount WHERE id = item RETURNING price INTO cost;
            INSERT INTO order_lines VALUES (new_id, line, item, amount);
            due := due + cost * amount;
          END LOOP;
          UPDATE orders SET status = 'paid', total = due WHERE id = new_id;
          UPDATE customers SET balance = balance - due WHERE id = buyer;
          COMMIT;
        END LOOP;
      END $$;
      """;

  private DemoLoad() {}

  /** Creates the shop, and places orders until they have made that much WAL or time is up. */
  static void run(EmbeddedPostgres server, long walBytes, Duration limit, LongConsumer progress)
      throws SQLException {
    long deadline = System.nanoTime() + limit.toNanos();
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      long start = currentLsn(statement);
      statement.execute(SCHEMA);
      for (long lsn = start; lsn - start < walBytes && System.nanoTime() - deadline < 0; ) {
        statement.execute("CALL place_orders(500)");
        long now = currentLsn(statement);
        progress.accept(now - lsn);
        lsn = now;
      }
    }
  }

  private static long currentLsn(Statement statement) throws SQLException {
    try (ResultSet result = statement.executeQuery("SELECT pg_current_wal_lsn()")) {
      result.next();
      return Lsn.parse(result.getString(1));
    }
  }
}
