"""The HTTP server of `aspectra serve`."""

from aspectra.errors import require_extra

require_extra("serve", "fastapi", "fastapi_offline", "prometheus_client", "uvicorn")
