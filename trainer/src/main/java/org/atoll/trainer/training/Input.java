package org.atoll.trainer.training;

import java.util.OptionalDouble;
import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.table.Cuts;

/** All of a job's shards, which can be read again once their features are known. */
public interface Input extends Data {
    /** Has every later query answered from the rows under an encoding. */
    void use(Encoding encoding);

    /** Has every later query answered from the rows of a table that start at these cuts. */
    void use(Cuts cuts);

    /** Returns the least weight of a row, if the rows come with weights that no table's options name. */
    default OptionalDouble leastWeight() {
        return OptionalDouble.empty();
    }
}
