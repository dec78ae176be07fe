"""Words that are about nothing. Others of their kind are known by their likeness to these."""

_WORDS = """
a an the this that these those each every either neither some any no all both few many much more
most less other another such same own i me my mine myself you your yours he him his himself she
her herself it its itself we us our they them their thou thee thy thine ye who whom whose which
what when where why how whatever someone something anything nothing everything anyone nobody and
or but nor so yet if then than because as while until till unless although though whether since
therefore thus however of in on at by for with without from to into onto upon up down out off
over under above below about across after before against along among around behind beneath
beside between beyond during through toward towards within per be am is are was were been being
have has had having do does did done will would shall should can could cannot may might must
ought hath don't didn't isn't can't won't it's i'm i've that's there's not never always often
again once ever still just only even also too very quite rather almost already perhaps here
there now soon away back else well yes oh go goes went gone going come comes came get gets got
take takes took taken give gives gave given make makes made put let keep keeps kept say says
said see saw seen look looked seem seemed become became begin began bring brought find found
know knew think thought want need use used try turn turned left set tell told ask asked call
called mean meant like thing things way kind sort part lot time place end side order number
person people man men year years week one two three four five six seven eight nine ten twelve
twenty forty hundred thousand first second third last next half 1 2 3 10 100 good bad great big
small little large long high low new old whole certain le la les un une des du de et ou que qui
dans sur sous pour par pas ne se ce ces sa ses il elle ils je tu nous vous est sont avec comme
mais plus au aux en y à où der das den dem ein eine und nicht ist sind mit von zu auf für ich
sie es wir aber auch el los las del por con una para pero como su lo che di non gli della uma
não em het een van ik och att и в не на что он она с как это
の は を に が も と で た て です ます 的 了 在 是 和 他 她 我 你 不 也 这 那 一 个
着
"""
PLAIN = tuple(_WORDS.split())
