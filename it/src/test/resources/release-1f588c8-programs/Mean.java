import org.atoll.Atoll;
import org.atoll.operators.Group;
import org.atoll.operators.Op;

public class Mean {
    public static void main(String[] arguments) {
        try (Atoll atoll = Atoll.join()) {
            Group group = atoll.group();
            double[] sum = {group.rank() + 1};
            group.allReduce(sum, Op.SUM);
            System.out.println("Rank " + group.rank() + " has the mean " + sum[0] / group.size());
        }
    }
}
