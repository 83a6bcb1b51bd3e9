package org.atoll.trainer.training;

import org.atoll.trainer.input.Encoding;
import org.atoll.trainer.passes.Data;

/** All of a job's shards, which can be read again once their features are known. */
public interface Input extends Data {
    /** Has every later query answered from the rows under an encoding. */
    void use(Encoding encoding);
}
