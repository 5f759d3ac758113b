# A nightly load: facts from a staging table, a correction of some, and sums brought up to date.
setup() {
  sql <<'SQL'
create sequence receipts;
create table sales (receipt bigint, line smallint, day date, store smallint, article int, quantity smallint, net numeric(10, 2),
  vat numeric(4, 2), channel varchar(8), primary key (receipt, line));
create table totals (day date, store smallint, net numeric(14, 2), primary key (day, store));
SQL
}
step() {
  sql <<'SQL'
create temporary table staging as
  select receipt, line, current_date + (receipt / 20000)::int as day, store, (random() ^ 3 * 40000)::int article, 1 + (random() ^ 4 * 9)::int quantity
  from (select nextval('receipts') receipt, (random() * 120)::int store, 1 + (random() * 6)::int lines from generate_series(1, 20000)) r,
    generate_series(1, lines) line;
insert into sales select *, quantity * (article % 3000 + 49) / 100.0, (array[0.07, 0.19])[1 + article % 2], (array['till', 'till', 'online'])[1 + receipt % 3] from staging;
update sales set net = net * 0.9 where receipt > currval('receipts') - 20000 and article % 10 = 0;
insert into totals select day, store, sum(net) from sales where receipt > currval('receipts') - 20000 group by 1, 2
  on conflict (day, store) do update set net = totals.net + excluded.net;
vacuum sales;
SQL
}
