"""The Celery app that clients and workers share."""

from celery import Celery

from nmt_worker.cluster.address import Address
from nmt_worker.cluster.store import SOCKET_TIMEOUT_S

TASK = "nmt.run"  # its arguments are a job's id and its queue


def broker_url(address: Address) -> str:
    """Return the URL for kombu. TLS is set apart from it, because rediss:// would turn verification off."""
    return f"redis://{address.location}"


def create_app(address: Address) -> Celery:
    """Return an app that leaves alone any other Celery app in the process."""
    app = Celery("nmt", set_as_current=False, fixups=[])
    app.conf.update(
        broker_url=broker_url(address),
        broker_use_ssl=address.tls,
        broker_transport_options={
            "socket_timeout": SOCKET_TIMEOUT_S,
            "socket_connect_timeout": SOCKET_TIMEOUT_S,
            "max_retries": 0,
            "queue_order_strategy": "priority",  # chat before bulk
            "priority_steps": [0],
            # Clients replace lost tickets, so Redis need not track them. Where it does, a worker whose
            # acknowledgement fails in an outage never takes another ticket.
            "ack_emulation": False,
            "health_check_interval": 5,
        },
        accept_content=["json"],
        task_serializer="json",
        task_publish_retry=False,
        task_ignore_result=True,
        # A worker takes no ticket while it is busy, so the next one is always the most urgent.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # moot for the solo pool, but False warns
        broker_connection_retry_on_startup=True,
    )
    return app
