package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A model, with the objective and its gradient there.
 *
 * @param resolution the smallest change of the objective that its rounding does not hide
 */
record Point(double[] model, double objective, double resolution, double[] gradient) {
    void writeTo(DataOutput out) throws IOException {
        Vectors.write(model, out);
        out.writeDouble(objective);
        out.writeDouble(resolution);
        Vectors.write(gradient, out);
    }

    static Point readFrom(DataInput in, int length, Vectors.Format format) throws IOException {
        return new Point(format.read(in, length), in.readDouble(), in.readDouble(), format.read(in, length));
    }
}
