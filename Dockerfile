# Untested. Run `mvn package` first; docs/install.md has the rest.
FROM eclipse-temurin:25-jre

COPY cli/target/tarn /opt/tarn
RUN useradd --system --create-home tarn && install -d -o tarn /data
USER tarn
ENV PATH=/opt/tarn/bin:$PATH TARN_DATA=/data
RUN tarn --prepare

VOLUME /data
EXPOSE 8090
ENTRYPOINT ["tarn"]
CMD ["serve", "--host", "0.0.0.0", "--auth"]
