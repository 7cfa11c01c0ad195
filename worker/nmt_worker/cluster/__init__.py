"""Jobs on worker processes, over Celery and Redis.

A request and its reply lie under Redis keys that expire (`store`). Celery carries only a ticket, the job's id, so
no text can linger in a queue or reach Celery's logs, and a ticket may be sent twice without harm.
"""
