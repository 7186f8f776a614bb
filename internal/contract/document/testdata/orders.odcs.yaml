apiVersion: v3.1.0
kind: DataContract
id: orders
version: 2.0.0
status: active
description:
  purpose: One row for each order.
servers:
  - {server: lake, type: hive, host: localhost, database: sales}
schema:
  - name: Customer orders
    physicalName: sales.orders
    physicalType: table
    properties:
      - name: Order number
        physicalName: id
        logicalType: string
        physicalType: BIGINT
        required: true
        primaryKey: true
        description:
      - {name: region, logicalType: string, partitioned: true, partitionKeyPosition: 2}
      - {name: dt, logicalType: date, partitioned: true, partitionKeyPosition: 1}
      - {name: a.b, partitioned: false, partitionKeyPosition: -1}
      - name: items
        logicalType: array
        items:
          logicalType: object
          required: true
          properties:
            - {name: qty, logicalType: integer}
      - name: prices
        logicalType: map
        map:
          key: {logicalType: string}
          value: {physicalType: "decimal(12,2)"}
      - {name: revenue, semanticType: measure, logicalType: number}
  - name: Returns
    properties:
      - {name: id, logicalType: integer, partitioned: false}
