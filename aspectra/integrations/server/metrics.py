"""What the server tells Prometheus. No label holds anything that a client wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
_REQUESTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("aspectra_requests", "Requests answered.", ["path", "status"], registry=registry)
        self.seconds = Histogram(
            "aspectra_request_seconds",
            "The time to a successful answer.",
            ["path"],
            registry=registry,
            buckets=_SECONDS,
        )
        self.inputs = Counter("aspectra_inputs", "Texts answered.", ["path"], registry=registry)
        self.batches = Histogram(
            "aspectra_batch_requests", "The requests in a batch.", ["lane"], registry=registry, buckets=_REQUESTS
        )
        self.queued = Gauge("aspectra_queued_requests", "Requests that wait or run.", ["lane"], registry=registry)

    def count(self, path: str, status: int, seconds: float) -> None:
        self.requests.labels(path, status).inc()
        if status == 200:
            self.seconds.labels(path).observe(seconds)
