"""What a project shows of people's work, in forms that can be compared between copies."""


def shown(project):
    return project.library.rows(project.library.find())


def verdicts(project):
    return {(row.id, topic): said for row in shown(project) for topic, said in row.verdicts.items()}


def by_author(project):
    return {
        (row.id, each.topic, each.author): each.relevant
        for row in shown(project)
        for each in project.team.judgements(row.id)
    }


def disputes(project):
    return {(d.id, d.topic): {(v.author, v.relevant) for v in d.verdicts} for d in project.team.disagreements()}


def everything(project):
    rows = [(row.id, row.verdicts, row.starred, row.note, row.story) for row in shown(project)]
    return rows, list(project.topics), by_author(project), disputes(project)
