# Vehicles that report their position in batches: floats, a GiST index and a BRIN index.
setup() {
  sql <<'SQL'
create table vehicles (id int primary key, place point, km float8);
create table positions (vehicle int, at timestamptz, place point, speed real, heading smallint, moving boolean);
create index on positions using brin (at);
create index on positions using gist (place);
insert into vehicles select i, point(13 + random(), 52 + random()), 0 from generate_series(1, 5000) i;
SQL
  step
}
step() {
  bench 200 <<'SQL'
\set first random(0, 199) * 25 + 1
with moved as (
  update vehicles set km = km + random() / 10,
    place = point(round((place[0] + random() / 1000)::numeric, 6), round((place[1] + random() / 1000)::numeric, 6))
  where id between :first and :first + 24 returning id, place)
insert into positions select id, clock_timestamp(), place, round(random() * 900) / 10, random() * 359, true from moved;
SQL
}
