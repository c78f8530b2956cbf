# The server on the bundled models, without PyTorch. See docs/server.md.
FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY pyproject.toml setup.py constraints.txt README.md LICENSE ./
COPY requirements requirements
COPY aspectra aspectra
RUN python -m venv --without-pip /opt/aspectra \
    && uv pip install --python /opt/aspectra --compile-bytecode --no-cache \
        --constraints constraints.txt --excludes requirements/pytorch.txt ".[serve]"

FROM python:3.13-slim
COPY --from=build /opt/aspectra /opt/aspectra
RUN useradd --create-home --uid 1000 aspectra
USER 1000
ENV PATH=/opt/aspectra/bin:$PATH
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["aspectra", "serve", "--host", "0.0.0.0"]
