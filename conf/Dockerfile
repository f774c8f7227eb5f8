# An image for conf/kubernetes.conf. It has not been built. From the folder that `make dist PACK=--s3` fills:
#   docker build -f conf/Dockerfile --build-arg SPARK_IMAGE=IMAGE -t lexboot:0.1.0 .
# The image needs the versions of Spark and Python that the folder was packed with.
ARG SPARK_IMAGE
FROM ${SPARK_IMAGE}
ADD environment.tar.gz /opt/lexboot/environment/
COPY jars/ /opt/spark/jars/
COPY jobs/ /opt/lexboot/jobs/
