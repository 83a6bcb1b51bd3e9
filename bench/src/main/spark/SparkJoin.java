import java.util.List;
import java.util.UUID;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.atoll.Atoll;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** An allreduce among the tasks of a barrier stage, for scripts/join-check. */
public final class SparkJoin {
    private SparkJoin() {}

    public static void main(String[] arguments) {
        SparkConf settings =
                new SparkConf().setMaster("local[3]").setAppName("join").set("spark.ui.enabled", "false");
        try (JavaSparkContext spark = new JavaSparkContext(settings)) {
            String secret = UUID.randomUUID().toString();
            ClassTag<String> tag = ClassTag.apply(String.class);
            JavaRDD<Integer> rows = spark.parallelize(List.of(1, 2, 3), 3);
            JavaRDD.fromRDD(rows.rdd().barrier().mapPartitions(new Mean(secret), false, tag), tag)
                    .collect()
                    .forEach(System.out::println);
        }
    }

    private record Mean(String secret)
            implements scala.Function1<Iterator<Integer>, Iterator<String>>, java.io.Serializable {
        @Override
        public Iterator<String> apply(Iterator<Integer> partition) {
            BarrierTaskContext task = BarrierTaskContext.get();
            return Atoll.builder()
                    .coordinator(SparkEnv.get().blockManager().blockManagerId().host() + ":0")
                    .shareAddress(address -> task.allGather(address)[0])
                    .secret(secret)
                    .rank(task.partitionId())
                    .size(task.getTaskInfos().length)
                    .call(atoll -> {
                        Group group = atoll.group();
                        double[] sum = {partition.next()};
                        group.allReduce(sum, Op.SUM);
                        return Iterator.single("Rank " + group.rank() + " has the mean " + sum[0] / group.size());
                    });
        }
    }
}
