/** Reads CSV, TSV and Parquet tables, and works out the features that their columns give. */
package org.atoll.trainer.table;
