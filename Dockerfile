FROM python:3.11-slim

# For a GPU, build with --build-arg TORCH_INDEX=https://pypi.org/simple
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV HF_HOME=/opt/models PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
COPY constraints.txt /opt/
RUN pip install --constraint /opt/constraints.txt --no-deps --index-url "$TORCH_INDEX" torch

# Summarizing once puts the text encoder in the image, so the container talks to its trackers alone.
COPY . /tmp/source
RUN pip install --constraint /opt/constraints.txt "/tmp/source[postgres]" \
    && bugbrief summarize /tmp/source/examples/threads > /dev/null \
    && rm -r /tmp/source \
    && chmod -R a+rX /opt/models \
    && useradd --uid 1000 --create-home --home-dir /data bugbrief
ENV HF_HUB_OFFLINE=1

USER 1000
WORKDIR /data
VOLUME /data
ENTRYPOINT ["bugbrief"]
CMD ["run"]
