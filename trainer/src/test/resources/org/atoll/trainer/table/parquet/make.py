"""Writes the files here whose names are below. Needs pandas and pyarrow; the rest are small synthetic tables."""
import base64
import datetime as dt
import decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyarrow.parquet.encryption as pe

moment = dt.datetime(1969, 12, 31, 23, 59, 58, 125000)
kinds = {
    "y": pa.array([0, 1]),
    "date": pa.array([moment.date(), None]),
    "ms": pa.array([moment, None], pa.timestamp("ms")),
    "us": pa.array([moment, None], pa.timestamp("us", "UTC")),
    "ns": pa.array([moment, None], pa.timestamp("ns")),
    "time": pa.array([moment.time(), None], pa.time32("ms")),
    "fine": pa.array([moment.time(), None], pa.time64("ns")),
    "bc": pa.array([-719893, None], pa.date32()),
    "float": pa.array([0.1, None], pa.float32()),
    "money": pa.array([decimal.Decimal("1.50"), None]),
    "flag": pa.array([True, None]),
}
pq.write_table(pa.table(kinds), "kinds.parquet")
pq.write_table(pa.table({"us": kinds["us"]}), "spark_time.parquet", use_deprecated_int96_timestamps=True)

rows = range(1000)
mixed = pa.table({
    "nested": [{"a": 1, "b": [2]} for i in rows],
    "x": [None if i % 3 == 0 else i % 7 for i in rows],
    "wide": [f"{i:030}" for i in rows],
    "packed": [1 for i in rows],
    "town": [None if i % 5 == 0 else f"t{i % 4}" for i in rows],
})
codecs = {"x": "snappy", "wide": "none", "packed": "brotli", "town": "lz4"}
pq.write_table(mixed, "mixed.parquet", row_group_size=400, compression=codecs, use_dictionary=["town"],
               data_page_size=64, write_batch_size=50, write_statistics=False)

frame = pd.DataFrame({"customer": ["c7", "c9"], "x": [1.0, 2.0], "y": [0, 1]})
frame.set_index("customer").to_parquet("named_index.parquet")


class Keys(pe.KmsClient):
    def wrap_key(self, key, name):
        return base64.b64encode(key)


for name, plain in ("encrypted", False), ("encrypted_column", True):
    settings = pe.EncryptionConfiguration(footer_key="f", column_keys={"c": ["x"]}, plaintext_footer=plain)
    keys = pe.CryptoFactory(lambda config: Keys()).file_encryption_properties(pe.KmsConnectionConfig(), settings)
    pq.write_table(pa.Table.from_pandas(frame), name + ".parquet", encryption_properties=keys)
