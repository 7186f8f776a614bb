version: 1
tables:
  ops.logs:
    format: hive
    partition_keys: [dt, hour]
    columns:
      line: string
      origin: struct
      origin.host: string
      origin.port: int
      origin.pid: int
      origin.thread: string
      dt: string
      hour: int
    order: [line, origin, origin.host, origin.port, origin.pid, origin.thread]
  sales.orders:
    format: iceberg
    partition_keys: [dt, "bucket(16,id)"]
    columns:
      id: bigint not null
      total: decimal(12,2)
      "on": boolean
      "2024": int
      "`a.b`": string
      größe: int
      items: array<struct<sku:string,qty:int not null>>
      customer: struct not null
      customer.name: string
      customer.zip: char(5)
      customer.emails: array<string>
      customer.visits: map
      customer.visits{key}: date
      customer.visits{}: struct not null
      customer.visits{}.shop: int
      customer.visits{}.spent: double
      customer.visits{}.paid: boolean
      customer.visits{}.left: timestamp
      dt: date
    order: [id, total, "on", "2024", "`a.b`", größe, items, customer, dt]
  sales.report:
    format: view
    partition_keys: []
    columns:
      first_quarter: double
      second_quarter: double
      third_quarter: double
      fourth_quarter: double
      fifth_quarter: double
      sixth_quarter: double
      seventh_quarter: double
    order:
      - first_quarter
      - second_quarter
      - third_quarter
      - fourth_quarter
      - fifth_quarter
      - sixth_quarter
      - seventh_quarter
