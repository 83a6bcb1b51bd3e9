package org.atoll.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.atoll.trainer.model.ModelReader;

/** A saved {@link LinearModel} is a folder with Spark's own record of its parameters, and Atoll's model file. */
final class ModelFiles {
    private static final String MODEL = "atoll.model";

    private ModelFiles() {}

    static final class Writer extends MLWriter {
        private final LinearModel model;

        Writer(LinearModel model) {
            this.model = model;
        }

        @Override
        public void saveImpl(String path) {
            try {
                new DefaultParamsWriter(model).session(sparkSession()).save(path);
                model.writeForAtoll(new Path(path, MODEL).toString());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static final class Reader extends MLReader<LinearModel> {
        @Override
        public LinearModel load(String path) {
            LinearModel model = new DefaultParamsReader<LinearModel>()
                    .session(sparkSession())
                    .load(path);
            Path file = new Path(path, MODEL);
            try (InputStream in = file.getFileSystem(sc().hadoopConfiguration()).open(file)) {
                return model.with(ModelReader.read(in, file.toString()), null);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
