FROM maven:3.10.3-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress -DskipTests -pl cli -am package \
    && mkdir /opt/walpress \
    && tar -xzf cli/target/walpress-*.tar.gz -C /opt/walpress --strip-components=1

# Flink as it comes, and the job jar beside it.
FROM flink:2.2.1-java17 AS flink
COPY --from=build /opt/walpress/flink/walpress-job.jar /opt/walpress-job.jar

# The walpress command.
FROM eclipse-temurin:25.0.3_9-jre-noble AS walpress
COPY --from=build /opt/walpress /opt/walpress
ENV PATH=/opt/walpress/bin:$PATH
# The first run writes the class archive that later ones start from.
RUN walpress --version
USER nobody
ENTRYPOINT ["walpress"]
