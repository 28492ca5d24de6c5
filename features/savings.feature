Feature: Shared savings accounts
  A person joins the branch by opening a first account, and may share it with other customers.

  @types
  Scenario: What the branch records
    * the customers are a set of people
    * the sum is between 1 and 3
    * the balance of an account is between 0 and 4

  @initial
  Scenario: A new branch
    * the customers are empty

  @invariant @SAV-1
  Scenario: The branch knows every owner
    * every person who owns an account is in the customers

  @SAV-2 @operation:Join
  Scenario: Joining opens a first account
    Given "Ada" is not in the customers
    And account "A" does not exist
    When "Ada" joins with account "A"
    Then "Ada" should be in the customers
    And "Ada" should own account "A"
    And the balance of account "A" should be 0

  @SAV-3 @operation:Open
  Scenario: A customer opens another account
    Given "Ada" is in the customers
    And account "B" does not exist
    When "Ada" opens account "B"
    Then "Ada" should own account "B"
    And the balance of account "B" should be 0

  @SAV-3 @operation:Open
  Scenario: A stranger must join first
    Given "Bo" is not in the customers
    When "Bo" opens account "B"
    Then he should get an "unknown person" error

  @SAV-4 @operation:PayIn
  Scenario: Anyone may pay in
    Given the balance of account "A" is 1
    When the clerk pays a sum of 2 into account "A"
    Then the balance of account "A" should be 3

  @SAV-5 @operation:TakeOut
  Scenario Outline: An owner takes money out
    Given "Ada" owns account "A"
    And the balance of account "A" is <before>
    When "Ada" takes a sum of <sum> from account "A"
    Then the balance of account "A" should be <after>

    Examples:
      | before | sum | after |
      | 4      | 1   | 3     |
      | 2      | 2   | 0     |

  @SAV-5 @operation:TakeOut
  Scenario: No overdraft
    Given "Ada" owns account "A"
    And the balance of account "A" is 2
    When "Ada" takes a sum of 3 from account "A"
    Then she should get an "insufficient funds" error

  @SAV-6 @operation:TakeOut
  Scenario: Only an owner takes money out
    Given "Bo" does not own account "A"
    And the balance of account "A" is 4
    When "Bo" takes a sum of 1 from account "A"
    Then he should get a "not an owner" error

  @SAV-7 @operation:Enquire
  Scenario: An owner sees the balance
    Given "Ada" owns account "A"
    And the balance of account "A" is 3
    When "Ada" enquires about account "A"
    Then the statement should be the balance of account "A"

  @SAV-8 @operation:Share
  Scenario: An owner shares an account with another customer
    Given "Ada" owns account "A"
    And "Bo" is in the customers
    And "Bo" does not own account "A"
    When "Ada" shares account "A" with "Bo"
    Then "Bo" should own account "A"

  @SAV-8 @operation:Share
  Scenario: An account is not shared with a stranger
    Given "Ada" owns account "A"
    And "Bo" is not in the customers
    When "Ada" shares account "A" with "Bo"
    Then she should get an "unknown person" error
